package workbook.calls.internal.job;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import workbook.calls.api.Dataset;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.internal.task.InputError;
import workbook.calls.internal.task.InputSplit;
import workbook.calls.internal.task.InputSplitException;
import workbook.calls.internal.task.WordTokenizer;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.JobRequest;

/** A validated job request and its splits. No other class stores the input paths. Thread-safe. */
public final class JobPlan {
    public static final int MAX_SPLITS = 100_000;

    /** Limits splits times reducers: every map task writes a sorted run per reducer, and the job tracks each run. */
    public static final int MAX_RUNS = 1_000_000;

    private final JobRequest request;
    private final JobType jobType;
    private final List<InputFile> files = new ArrayList<>();
    private final List<InputSplit> splits;

    private JobPlan(JobRequest request) throws IOException {
        this.request = request;
        this.jobType = JobType.forName(request.job());
        validateOptions(request);
        FileOutputCommitter.requireAbsent(request.output());
        for (Path input : request.inputs()) {
            files.addAll(InputFileFinder.listFiles(input));
        }
        int maxSplits = Math.min(MAX_SPLITS, MAX_RUNS / request.reducers());
        try {
            for (InputFile file : files) {
                HeaderValidator.validate(file, request.encoding());
            }
            splits = InputSplitter.computeSplits(
                    files, InputSplitter.RecordType.WORD, request.splitBytes(), request.encoding(), maxSplits);
        } catch (InputSplitException e) {
            throw toInputException(e.getError());
        } catch (IOException e) {
            throw files.stream()
                    .flatMap(file -> findChangeError(file).stream())
                    .findFirst()
                    .orElseThrow(() -> e);
        }
        if (splits.size() > maxSplits) {
            throw new InvalidInputException(String.format(
                    Locale.ROOT,
                    "the input makes more than %,d splits, the limit with --reducers %d. Use a larger --split-size",
                    maxSplits,
                    request.reducers()));
        }
    }

    /** Plans the job, or throws {@link InvalidInputException}. It writes nothing. */
    public static JobPlan of(JobRequest request) throws IOException {
        return new JobPlan(request);
    }

    private static void validateOptions(JobRequest request) {
        if (request.inputs().isEmpty()) {
            throw new InvalidInputException("specify at least one input file or directory");
        }
        if (request.reducers() < 1 || request.reducers() > JobRequest.MAX_REDUCERS) {
            throw new InvalidInputException(
                    "--reducers must be from 1 to " + JobRequest.MAX_REDUCERS + ", not " + request.reducers());
        }
        if (request.splitBytes() < 1) {
            throw new InvalidInputException("--split-size must be at least 1 byte");
        }
    }

    public JobType getJobType() {
        return jobType;
    }

    /** Returns the path of the input file with this {@link InputSplit.FileSegment#fileIndex}. */
    public Path getInputPath(int fileIndex) {
        return files.get(fileIndex).path();
    }

    public Path getOutputDirectory() {
        return request.output();
    }

    /** Returns one split per task of the first stage. The list is never empty. */
    public List<InputSplit> getSplits() {
        return splits;
    }

    public Dataset getGraph() {
        return jobType.createGraph(splits.size(), request.reducers());
    }

    public List<Stage> getStages(JobId id) {
        return jobType.createStages(id, splits.size(), request.reducers());
    }

    /**
     * Opens the split with index {@code split} at {@code offset}. Reading or closing the stream throws
     * {@link InputSplitException} if a file has changed since submission.
     */
    public InputStream openSplit(int split, long offset) {
        return new SplitInputStream(files, splits.get(split), offset);
    }

    /**
     * Throws {@link InputSplitException} if a file that was empty at submission, and so is in no split, has changed.
     */
    public void requireEmptyFilesUnchanged() throws IOException {
        for (int index = 0; index < files.size(); index++) {
            if (files.get(index).size() == 0) {
                SplitInputStream.requireUnchanged(files, index);
            }
        }
    }

    /** Converts a task's {@code error} to an exception whose message names the file. */
    public InvalidInputException toInputException(InputError error) {
        InputFile file = files.get(error.fileIndex());
        // A modified file can cause any other error, such as a split that ends inside a character.
        return findChangeError(file).orElseGet(() -> file.createError(describeError(error.kind())));
    }

    private static Optional<InvalidInputException> findChangeError(InputFile file) {
        try {
            return file.findChange().map(change -> file.createError(change + ". Submit the job again"));
        } catch (IOException _) {
            return Optional.of(file.createError("can no longer be read"));
        }
    }

    /** No message suggests an encoding by name, since a wrong one can decode without an error. */
    private String describeError(InputError.Kind kind) {
        String encoding = request.encoding().name();
        return switch (kind) {
            case UNDECODABLE ->
                "is not valid " + encoding + " text. If it is text, save it as " + encoding
                        + "; or, if you know that every input file has one other encoding, name that with --encoding";
            case NUL_CHARACTER ->
                "contains NUL characters, so it is not " + encoding + " text. It is probably binary, UTF-16 without a "
                        + "byte-order mark, or text that Windows PowerShell's >> appended to. If it is text, save all "
                        + "of it as " + encoding;
            case NOT_UTF_16 ->
                "is not " + encoding + " text throughout: its spaces or line ends are missing, or are in another "
                        + "encoding or byte order. Save all of the input as UTF-8, and omit --encoding";
            case INVALID_GZIP -> HeaderValidator.INVALID_GZIP;
            case WORD_TOO_LONG ->
                String.format(
                        Locale.ROOT,
                        "has a word of more than %,d characters, the limit",
                        WordTokenizer.MAX_WORD_LENGTH);
            case CHANGED -> "was modified while the job ran. Submit the job again";
        };
    }
}
