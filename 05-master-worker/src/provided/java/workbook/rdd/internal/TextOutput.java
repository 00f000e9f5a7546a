package workbook.rdd.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import workbook.kit.InvalidInputException;
import workbook.rdd.spi.ApplicationEnvironment;
import workbook.rdd.spi.ApplicationFiles.OutputDirectory;
import workbook.rdd.spi.Rdd;

/** Implements {@code saveAsTextFile}: tasks encode the lines, and the driver writes and commits them. Stateless. */
public final class TextOutput {
    private static final String ACTION = "saveAsTextFile";
    private static final int CHUNK_CHARS = 64 * 1024;

    private TextOutput() {}

    public static <T> void saveLines(ApplicationEnvironment environment, Rdd<T> rdd, String path) {
        String directory = PathPatterns.removeScheme(path);
        if (environment.files().exists(directory)) {
            throw new InvalidInputException("the output " + path + " already exists. Remove it, or name another");
        }
        List<Integer> partitions =
                IntStream.range(0, rdd.getPartitionCount()).boxed().toList();
        Rdd<byte[]> chunks = rdd.mapPartitions(ACTION, (_, records) -> encodeLines(records));
        try (OutputDirectory output = environment.files().createOutput(directory, partitions.size())) {
            environment.backend().runAction(ACTION, chunks, partitions, output::writePart);
            output.commit();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write the output " + path, e);
        }
    }

    private static Iterator<byte[]> encodeLines(Iterator<?> records) {
        StringBuilder chunk = new StringBuilder();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return records.hasNext();
            }

            @Override
            public byte[] next() {
                chunk.setLength(0);
                do {
                    Object record = Objects.requireNonNull(records.next(), "saveAsTextFile cannot write a null record");
                    chunk.append(record).append('\n');
                } while (chunk.length() < CHUNK_CHARS && records.hasNext());
                return chunk.toString().getBytes(UTF_8);
            }
        };
    }
}
