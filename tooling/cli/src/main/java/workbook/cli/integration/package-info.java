/** Fetches and builds the projects in {@code integrations/} on first use. */
@NullMarked
package workbook.cli.integration;

import org.jspecify.annotations.NullMarked;
