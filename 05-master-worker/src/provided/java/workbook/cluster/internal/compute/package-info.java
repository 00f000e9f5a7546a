/** Computes a task of an application: its pipeline of datasets, its spills, and the serialization of its records. */
@NullMarked
package workbook.cluster.internal.compute;

import org.jspecify.annotations.NullMarked;
