/** The RDD API for applications. Its names, signatures and semantics are those of Spark's Java API. */
@NullMarked
package workbook.rdd;

import org.jspecify.annotations.NullMarked;
