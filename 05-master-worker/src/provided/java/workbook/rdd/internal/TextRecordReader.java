package workbook.rdd.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import workbook.calls.internal.job.HeaderValidator;
import workbook.calls.internal.job.InputSplitter.RecordType;
import workbook.calls.internal.job.SplittableFile;
import workbook.calls.internal.task.InputSplit.FileSegment;
import workbook.calls.internal.task.SegmentInputStream;
import workbook.calls.internal.task.StrictGzipInputStream;
import workbook.kit.InvalidInputException;
import workbook.rdd.spi.TaskContext;

/** Decodes the bytes of one split into lines or whole texts, inside a task. Not thread-safe. */
final class TextRecordReader<T> implements Iterator<T> {
    /** A {@link FileSegment} with the names of its file. */
    record Segment(String name, String qualifiedName, long offset, long length, boolean gzip) implements Serializable {
        static Segment of(SplittableFile file, FileSegment range) {
            return new Segment(file.getName(), file.getQualifiedName(), range.offset(), range.length(), range.gzip());
        }
    }

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final TaskContext task;
    private final List<Segment> segments;
    private final InputStream splitBytes;
    private final RecordType recordType;
    private final TextInput.RecordFactory<T> factory;
    private int segmentIndex = -1;
    private @Nullable SegmentInputStream segmentBytes;
    private @Nullable BufferedReader reader;
    private @Nullable String nextText;

    TextRecordReader(
            TaskContext task,
            List<Segment> segments,
            InputStream splitBytes,
            RecordType recordType,
            TextInput.RecordFactory<T> factory) {
        this.task = task;
        this.segments = segments;
        this.splitBytes = splitBytes;
        this.recordType = recordType;
        this.factory = factory;
    }

    @Override
    public boolean hasNext() {
        try {
            while (nextText == null && (reader != null || segmentIndex + 1 < segments.size())) {
                nextText = reader == null ? readFirstRecord(segments.get(++segmentIndex)) : readLine(reader);
            }
        } catch (IOException e) {
            throw translateFailure(e);
        }
        return nextText != null;
    }

    @Override
    public T next() {
        String text = hasNext() ? nextText : null;
        if (text == null) {
            throw new NoSuchElementException();
        }
        nextText = null;
        return factory.createRecord(segments.get(segmentIndex).qualifiedName(), text);
    }

    private @Nullable String readFirstRecord(Segment segment) throws IOException {
        task.setInputName(segment.name());
        segmentBytes = new SegmentInputStream(splitBytes, segment.length());
        // Given a decoder rather than a charset, the reader reports malformed input instead of replacing it.
        BufferedReader text = new BufferedReader(new InputStreamReader(
                segment.gzip() ? new StrictGzipInputStream(segmentBytes) : segmentBytes, UTF_8.newDecoder()));
        if (recordType == RecordType.FILE) {
            try (text) {
                return text.readAllAsString();
            }
        }
        reader = text;
        String line = readLine(text);
        return line != null && segment.offset() == 0 && line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
    }

    private @Nullable String readLine(BufferedReader text) throws IOException {
        String line = text.readLine();
        if (line == null) {
            text.close();
            reader = null;
        }
        return line;
    }

    private RuntimeException translateFailure(IOException failure) {
        String file = "input file " + segments.get(segmentIndex).name() + " ";
        if (failure instanceof CharacterCodingException) {
            return new InvalidInputException(
                    file + "is not valid UTF-8 text. Save it as UTF-8, uncompressed or with the suffix .gz", failure);
        }
        // If bytes remain, the split's stream ended early, and another attempt may succeed.
        boolean truncatedGzip =
                failure instanceof EOFException && segmentBytes != null && segmentBytes.getRemainingBytes() == 0;
        return failure instanceof ZipException || truncatedGzip
                ? new InvalidInputException(file + HeaderValidator.INVALID_GZIP, failure)
                : new UncheckedIOException(failure);
    }
}
