package workbook.rdd.application;

// @import workbook.kit.Todo
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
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
    // @drop types 1
    private static final long MAX_GAP_SECONDS = 1_800;

    private record Click(long time, String page) implements Serializable {}
    // @end

    private ClickSessions() {}

    public static void main(String[] args) {
        // @swap sessions 1
        // @with // TODO 5.11, step 1: Find the sessions, and then the next pages for step 2. About 50 lines.
        // @with throw new Todo("5.11", "write the application");
        JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("ClickSessions"));
        // @part group
        JavaPairRDD<String, List<Click>> sessions = spark.textFile(args[0])
                .mapToPair(ClickSessions::parseClick)
                .groupByKey()
                .flatMapValues(ClickSessions::splitSessions);
        // @end
        sessions.map(session -> formatSession(session._1(), session._2())).saveAsTextFile(args[1] + "/sessions");
        // @end
        // @drop next-pages 2
        sessions.values()
                .flatMapToPair(ClickSessions::listTransitions)
                .reduceByKey(Long::sum)
                .mapToPair(count ->
                        new Tuple2<>(count._1()._1(), new Tuple2<>(count._1()._2(), count._2())))
                .reduceByKey(ClickSessions::selectMoreFrequent)
                // @part sort
                .sortByKey()
                // @end
                .map(page -> page._1() + "," + page._2()._1() + "," + page._2()._2())
                .saveAsTextFile(args[1] + "/next-pages");
        // @end
        // @drop stop 1
        spark.stop();
        // @end
    }

    // @drop session-methods 1
    private static Tuple2<String, Click> parseClick(String line) {
        String[] fields = line.split(",", 3);
        // @part parse
        return new Tuple2<>(fields[1], new Click(Long.parseLong(fields[0]), fields[2]));
        // @end
    }

    private static Iterator<List<Click>> splitSessions(Iterable<Click> userClicks) {
        List<Click> clicks = new ArrayList<>();
        userClicks.forEach(clicks::add);
        // @part order
        clicks.sort(Comparator.comparingLong(Click::time).thenComparing(Click::page));
        // @end
        List<List<Click>> sessions = new ArrayList<>();
        for (Click click : clicks) {
            // @part gap
            if (sessions.isEmpty()
                    || click.time() - sessions.getLast().getLast().time() > MAX_GAP_SECONDS) {
                sessions.add(new ArrayList<>());
            }
            // @end
            sessions.getLast().add(click);
        }
        return sessions.iterator();
    }

    private static String formatSession(String user, List<Click> clicks) {
        return user + "," + clicks.getFirst().time() + "," + clicks.getLast().time() + "," + clicks.size();
    }
    // @end

    // @drop next-page-methods 2
    private static Iterator<Tuple2<Tuple2<String, String>, Long>> listTransitions(List<Click> clicks) {
        return IntStream.range(1, clicks.size())
                .mapToObj(index -> new Tuple2<>(
                        clicks.get(index - 1).page(), clicks.get(index).page()))
                .map(pages -> new Tuple2<>(pages, 1L))
                .iterator();
    }

    private static Tuple2<String, Long> selectMoreFrequent(Tuple2<String, Long> first, Tuple2<String, Long> second) {
        // @part tie
        if (first._2().equals(second._2())) {
            return first._1().compareTo(second._1()) < 0 ? first : second;
        }
        // @end
        return first._2() > second._2() ? first : second;
    }
    // @end
}
