/** The tutorial master of debugging exercise 5.4. The cluster does not use it. */
@NullMarked
package workbook.cluster.tutorial;

import org.jspecify.annotations.NullMarked;
