/** Compares the actors of module 04 with Pekko's. Each engine's actors use its own API directly. */
@NullMarked
package workbook.integrations.benchmarks.actors;

import org.jspecify.annotations.NullMarked;
