/** The web visualization of module 03: an app master that handles one event at a time, with delays. */
@NullMarked
package workbook.machines.demo.web;

import org.jspecify.annotations.NullMarked;
