/** Text input and output, and helpers of the RDD API. Applications do not use this package. */
@NullMarked
package workbook.rdd.internal;

import org.jspecify.annotations.NullMarked;
