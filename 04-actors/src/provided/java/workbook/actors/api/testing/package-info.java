/** Test doubles that run one actor on the test's thread, with a manual clock. */
@NullMarked
package workbook.actors.api.testing;

import org.jspecify.annotations.NullMarked;
