/** The master's status page and its JSON endpoint. */
@NullMarked
package workbook.cluster.internal.web;

import org.jspecify.annotations.NullMarked;
