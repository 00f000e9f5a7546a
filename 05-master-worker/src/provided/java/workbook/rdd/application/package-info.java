/** Exercise 5.11: an application that uses the RDD API. */
@NullMarked
package workbook.rdd.application;

import org.jspecify.annotations.NullMarked;
