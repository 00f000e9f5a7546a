package workbook.calls.internal.job;

import java.util.Arrays;
import java.util.List;
import workbook.calls.api.Dataset;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.StageOperation;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.JobRequest;

/** The built-in jobs. Every node has their code, so only a job's name is serialized. */
public enum JobType {
    WORD_COUNT("word-count"),
    TOP_WORDS("top-words");

    private final String label;

    JobType(String label) {
        this.label = label;
    }

    /** Returns the job with the command-line name {@code name}, or throws {@link InvalidInputException}. */
    public static JobType forName(String name) {
        return Arrays.stream(values())
                .filter(job -> job.label.equals(name))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "there is no job named '" + name + "'. The jobs are " + WORD_COUNT + " and " + TOP_WORDS));
    }

    /** Throws {@link InvalidInputException} if the job has more than the two stages that {@code runner} supports. */
    public static void requireTwoStages(JobRequest request, String runner) {
        if (forName(request.job()) == TOP_WORDS) {
            throw new InvalidInputException(TOP_WORDS + " has three stages, and --on " + runner
                    + " runs only two. Use --on machines or --on cluster");
        }
    }

    /** Returns the job's dependency graph, for a scheduler that computes the stages itself. */
    public Dataset createGraph(int splitCount, int reducerCount) {
        Dataset counts =
                Dataset.ofSource("read", splitCount).addNarrowStep("map").addShuffleStep("reduce", reducerCount);
        return switch (this) {
            case WORD_COUNT -> counts.addNarrowStep("write");
            case TOP_WORDS ->
                counts.addNarrowStep("keep-top").addShuffleStep("rank", 1).addNarrowStep("write");
        };
    }

    /** Returns the job's stages in execution order. */
    public List<Stage> createStages(JobId job, int splitCount, int reducerCount) {
        Stage maps = new Stage(job.getStageId(0), StageOperation.MAP, splitCount);
        return switch (this) {
            case WORD_COUNT -> List.of(maps, new Stage(job.getStageId(1), StageOperation.REDUCE, reducerCount));
            case TOP_WORDS ->
                List.of(
                        maps,
                        new Stage(job.getStageId(1), StageOperation.REDUCE_TO_TOP, reducerCount),
                        new Stage(job.getStageId(2), StageOperation.RANK, 1));
        };
    }

    @Override
    public String toString() {
        return label;
    }
}
