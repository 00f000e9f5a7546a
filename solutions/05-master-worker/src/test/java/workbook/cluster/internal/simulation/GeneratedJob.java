package workbook.cluster.internal.simulation;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.calls.internal.job.JobType;
import workbook.calls.internal.job.ReferenceWordCount;

/** A job on random words, and its expected output lines in sorted order. */
record GeneratedJob(InMemoryJobFiles job, List<String> expectedLines) {
    /** Fewer words than the limit of {@code top-words}, so that both job types write the same lines. */
    private static final List<String> WORDS =
            List.of("actor", "beat", "core", "driver", "event", "fetch", "größe", "host", "job", "map", "stage", "心跳");

    private static final int MAX_WORDS_PER_SPLIT = 40;

    static GeneratedJob generateRandom(RandomGenerator random, JobType jobType, int splitCount, int reducerCount) {
        List<String> texts =
                Stream.generate(() -> generateText(random)).limit(splitCount).toList();
        List<String> lines = ReferenceWordCount.countWords(String.join(" ", texts)).entrySet().stream()
                .map(count -> count.getKey() + "\t" + count.getValue())
                .sorted()
                .toList();
        return new GeneratedJob(new InMemoryJobFiles(jobType, texts, reducerCount), lines);
    }

    private static String generateText(RandomGenerator random) {
        return Stream.generate(() -> WORDS.get(random.nextInt(WORDS.size())))
                .limit(random.nextInt(MAX_WORDS_PER_SPLIT))
                .collect(Collectors.joining(" "));
    }
}
