/** An adapter that implements the actor API with Apache Pekko's classic actors. */
@NullMarked
package workbook.integrations.pekko;

import org.jspecify.annotations.NullMarked;
