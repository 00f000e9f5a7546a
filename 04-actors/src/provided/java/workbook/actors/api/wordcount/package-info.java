/** The messages of the actors in exercises 4.1 and 4.9. */
@NullMarked
package workbook.actors.api.wordcount;

import org.jspecify.annotations.NullMarked;
