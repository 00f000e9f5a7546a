/** An application's classes, and the authentication of the peers that may supply classes and serialized objects. */
@NullMarked
package workbook.cluster.internal.code;

import org.jspecify.annotations.NullMarked;
