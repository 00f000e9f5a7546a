/** The client that registers an application with the master and tracks its executors. */
@NullMarked
package workbook.cluster.internal.client;

import org.jspecify.annotations.NullMarked;
