/** The interfaces between the app master and its execution environment: a thread pool, a cluster or a test. */
@NullMarked
package workbook.machines.spi;

import org.jspecify.annotations.NullMarked;
