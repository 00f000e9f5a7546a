package workbook.rdd.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import workbook.calls.internal.job.InputSplitter;
import workbook.calls.internal.job.InputSplitter.RecordType;
import workbook.calls.internal.job.JobPlan;
import workbook.calls.internal.job.SplitInputStream;
import workbook.calls.internal.job.SplittableFile;
import workbook.calls.internal.task.InputSplit;
import workbook.calls.internal.task.InputSplitException;
import workbook.kit.InvalidInputException;
import workbook.rdd.spi.ApplicationEnvironment;
import workbook.rdd.spi.PartitionInput;
import workbook.rdd.spi.Rdd;

/** Creates the datasets that read text files, with module 01's splits as their partitions. Stateless. */
public final class TextInput {
    /** Creates a record from a line or a whole text, and the qualified name of its file. */
    @FunctionalInterface
    public interface RecordFactory<T> extends Serializable {
        T createRecord(String qualifiedName, String text);
    }

    /** Hadoop's block size on a local file system. */
    private static final long MAX_SPLIT_BYTES = 32 << 20;

    private TextInput() {}

    public static Rdd<String> readLines(ApplicationEnvironment environment, String paths, int minPartitions) {
        return createRdd(environment, paths, minPartitions, RecordType.LINE, (_, line) -> line);
    }

    public static <T> Rdd<T> readFiles(
            ApplicationEnvironment environment, String paths, int minPartitions, RecordFactory<T> factory) {
        return createRdd(environment, paths, minPartitions, RecordType.FILE, factory);
    }

    private static <T> Rdd<T> createRdd(
            ApplicationEnvironment environment,
            String paths,
            int minPartitions,
            RecordType recordType,
            RecordFactory<T> factory) {
        List<SplittableFile> files;
        List<InputSplit> splits;
        try {
            files = PathPatterns.listFiles(environment.files(), paths);
            long totalBytes = files.stream().mapToLong(SplittableFile::size).sum();
            long splitBytes = Math.ceilDiv(totalBytes, Math.clamp(minPartitions, 1, JobPlan.MAX_SPLITS));
            splits = InputSplitter.computeSplits(
                    files, recordType, Math.clamp(splitBytes, 1, MAX_SPLIT_BYTES), UTF_8, Integer.MAX_VALUE);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the input " + paths, e);
        }
        List<List<TextRecordReader.Segment>> segments = splits.stream()
                .map(split -> split.segments().stream()
                        .map(segment -> TextRecordReader.Segment.of(files.get(segment.fileIndex()), segment))
                        .toList())
                .toList();
        return Rdd.ofInput(
                environment.backend(),
                recordType == RecordType.LINE ? "textFile" : "wholeTextFiles",
                splits.stream().map(split -> new SplitInput(files, split)).toList(),
                (task, partition, bytes) ->
                        new TextRecordReader<>(task, segments.get(partition), bytes, recordType, factory));
    }

    private record SplitInput(List<SplittableFile> files, InputSplit split) implements PartitionInput {
        @Override
        public long getLength() {
            return split.getLength();
        }

        @Override
        public InputStream open(long offset) {
            return new FilterInputStream(new SplitInputStream(files, split, offset)) {
                @Override
                public int read() throws IOException {
                    byte[] singleByte = new byte[1];
                    return read(singleByte, 0, 1) < 0 ? -1 : singleByte[0] & 0xFF;
                }

                @Override
                public int read(byte[] buffer, int start, int length) throws IOException {
                    try {
                        return in.read(buffer, start, length);
                    } catch (InputSplitException e) {
                        throw createChangeError(e);
                    }
                }

                @Override
                public void close() throws IOException {
                    try {
                        in.close();
                    } catch (InputSplitException e) {
                        throw createChangeError(e);
                    }
                }
            };
        }

        private InvalidInputException createChangeError(InputSplitException cause) throws IOException {
            SplittableFile file = files.get(cause.getError().fileIndex());
            return new InvalidInputException(
                    "input file " + file.getName() + " " + file.findChange().orElse("was modified while the job ran")
                            + ". Run the application again",
                    cause);
        }
    }
}
