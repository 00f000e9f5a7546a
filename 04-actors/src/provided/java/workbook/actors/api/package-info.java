/** The public API for actor applications, independent of the engine. */
@NullMarked
package workbook.actors.api;

import org.jspecify.annotations.NullMarked;
