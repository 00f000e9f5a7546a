package workbook.rdd.application;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/** A shuffled click log that is generated from its expected output. */
record GeneratedClickLog(List<String> clicks, List<String> sessions, List<String> nextPages) {
    private static final int USER_COUNT = 20;
    private static final int PAGE_COUNT = 8;

    /** Every session visits the pages 0, 1, 2 and so on, so each page has only one next page. */
    static GeneratedClickLog generateRandom(RandomGenerator random) {
        GeneratedClickLog log = new GeneratedClickLog(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        int[] visitCounts = new int[PAGE_COUNT];
        for (int user = 0; user < USER_COUNT; user++) {
            long time = random.nextLong(10_000);
            for (int sessionCount = random.nextInt(1, 4); sessionCount > 0; sessionCount--) {
                long firstTime = time;
                int clickCount = random.nextInt(1, PAGE_COUNT + 1);
                for (int page = 0; page < clickCount; page++) {
                    time += page == 0 ? 0 : random.nextInt(1, 1_801);
                    log.clicks.add(time + ",user" + user + ",/page" + page);
                    visitCounts[page]++;
                }
                log.sessions.add("user" + user + "," + firstTime + "," + time + "," + clickCount);
                time += random.nextInt(1_801, 5_000);
            }
        }
        for (int page = 1; page < PAGE_COUNT && visitCounts[page] > 0; page++) {
            log.nextPages.add("/page" + (page - 1) + ",/page" + page + "," + visitCounts[page]);
        }
        Collections.shuffle(log.clicks, random);
        return log;
    }
}
