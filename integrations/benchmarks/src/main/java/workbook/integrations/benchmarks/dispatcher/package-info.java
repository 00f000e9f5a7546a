/** Compares the dispatcher of module 02 with Hadoop's. */
@NullMarked
package workbook.integrations.benchmarks.dispatcher;

import org.jspecify.annotations.NullMarked;
