package workbook.rdd.application;

import workbook.kit.Todo;
import workbook.rdd.*;

/**
 * Exercise 5.11: analyzes a web site's click log. The arguments are {@code INPUT OUTPUT}.
 *
 * <p>{@code INPUT} is a directory of text files. Each line is a click, {@code time,user,page}, in no particular order.
 * The time is a {@code long} number of seconds. A user or a page is a non-empty string without commas. Equal lines are
 * separate clicks.
 *
 * <p>A user's clicks are ordered by time, and then by page. A <em>session</em> is a longest sequence of them in which
 * each click is at most 1,800 seconds after the previous one. Strings are ordered by {@link String#compareTo}.
 *
 * <ol>
 *   <li>{@code OUTPUT/sessions} has one line per session, in any order: {@code user,firstTime,lastTime,clickCount}.
 *   <li>{@code OUTPUT/next-pages} has one line for each page that another click directly follows within a session:
 *       {@code page,nextPage,count}. {@code nextPage} is the page that follows it most often, which may be the same
 *       page, and {@code count} is how often. A tie goes to the least {@code nextPage}. The lines are sorted by page.
 * </ol>
 *
 * Write both with {@code saveAsTextFile}. One user's clicks fit in memory, but the log does not, so the driver must
 * receive none of its records. The output must be the same if workers crash (rule 22).
 */
public final class ClickSessions {
    private ClickSessions() {}

    public static void main(String[] args) {
        // TODO 5.11, step 1: Find the sessions, and then the next pages for step 2. About 50 lines.
        throw new Todo("5.11", "write the application");
    }
}
