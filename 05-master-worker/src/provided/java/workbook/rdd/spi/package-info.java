/** The contract between the RDD API and the engine: lineage nodes, a task's services, and the backend for actions. */
@NullMarked
package workbook.rdd.spi;

import org.jspecify.annotations.NullMarked;
