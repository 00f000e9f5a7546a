/** Configures Pekko's remoting for token authentication, registered message types and disconnection events. */
@NullMarked
package workbook.integrations.pekko.artery;

import org.jspecify.annotations.NullMarked;
