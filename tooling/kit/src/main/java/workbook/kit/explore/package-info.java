/** A model checker: explores every event order of a small system and reports a shortest invariant violation. */
@NullMarked
package workbook.kit.explore;

import org.jspecify.annotations.NullMarked;
