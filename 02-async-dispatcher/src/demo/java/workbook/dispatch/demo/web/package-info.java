/** Module 02's visualization for the dashboard. */
@NullMarked
package workbook.dispatch.demo.web;

import org.jspecify.annotations.NullMarked;
