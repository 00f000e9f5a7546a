/** A node's injected runtime environment: clock, timers, executors, randomness, network and storage. */
@NullMarked
package workbook.kit.host;

import org.jspecify.annotations.NullMarked;
