package workbook.calls.internal.job;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import workbook.calls.internal.task.InputError;
import workbook.calls.internal.task.InputSplit;
import workbook.calls.internal.task.InputSplit.FileSegment;
import workbook.calls.internal.task.InputSplitException;
import workbook.calls.internal.task.TextFiles;
import workbook.calls.internal.task.WordTokenizer;

/** Computes splits of similar size: divides large files, and combines small files. Not thread-safe. */
public final class InputSplitter {
    /** The unit of input that a split never divides. */
    public enum RecordType {
        WORD,
        LINE,
        FILE
    }

    /** Keeps a split's description small enough for one message. */
    private static final int MAX_SEGMENTS = 1_000;

    private static final long MAX_WORD_BYTES = 4L * (WordTokenizer.MAX_WORD_LENGTH + 1);

    /** Multi-byte encodings that have no shift state and never use a separator's byte inside a character. */
    private static final Set<String> SPLITTABLE_ENCODINGS = Set.of(
            "UTF-8", "GB2312", "GBK", "GB18030", "Big5", "Big5-HKSCS", "Shift_JIS", "windows-31j", "EUC-JP", "EUC-KR");

    private final RecordType recordType;
    private final long splitBytes;
    private final Charset encoding;
    private final boolean splittable;
    private final List<InputSplit> splits = new ArrayList<>();
    private final List<FileSegment> segments = new ArrayList<>();
    private long remainingBytes;

    private InputSplitter(RecordType recordType, long splitBytes, Charset encoding) {
        this.recordType = recordType;
        this.splitBytes = splitBytes;
        this.encoding = encoding;
        this.splittable = recordType != RecordType.FILE && isSplittable(encoding);
        this.remainingBytes = splitBytes;
    }

    /**
     * Returns at least one split, so that no stage is empty. Stops early once there are more than {@code maxSplits}.
     */
    public static List<InputSplit> computeSplits(
            List<? extends SplittableFile> files,
            RecordType recordType,
            long splitBytes,
            Charset encoding,
            int maxSplits)
            throws IOException {
        InputSplitter splitter = new InputSplitter(recordType, splitBytes, encoding);
        for (int fileIndex = 0; fileIndex < files.size(); fileIndex++) {
            splitter.addFile(fileIndex, files.get(fileIndex), maxSplits);
        }
        if (!splitter.segments.isEmpty() || splitter.splits.isEmpty()) {
            splitter.finishSplit();
        }
        return List.copyOf(splitter.splits);
    }

    private static boolean isSplittable(Charset encoding) {
        if (SPLITTABLE_ENCODINGS.contains(encoding.name())) {
            return true;
        }
        return encoding.canEncode()
                && encoding.newEncoder().maxBytesPerChar() == 1
                && Arrays.equals(
                        WordTokenizer.SEPARATORS.getBytes(encoding),
                        WordTokenizer.SEPARATORS.getBytes(StandardCharsets.US_ASCII));
    }

    private void addFile(int fileIndex, SplittableFile file, int maxSplits) throws IOException {
        boolean gzip = TextFiles.isGzip(file.getName());
        // A gzip file can only be decompressed from its start.
        boolean splittable = this.splittable && !gzip;
        // An empty file has no word or line, but it is a record of type FILE.
        if (file.size() == 0 && recordType == RecordType.FILE) {
            addSegment(new FileSegment(fileIndex, 0, 0, false));
        }
        long start = 0;
        while (start < file.size() && splits.size() <= maxSplits) {
            long end = splittable && file.size() - start > remainingBytes
                    ? findRecordBoundary(fileIndex, file, start + remainingBytes)
                    : file.size();
            addSegment(new FileSegment(fileIndex, start, end - start, gzip));
            start = end;
        }
    }

    private void addSegment(FileSegment segment) {
        segments.add(segment);
        remainingBytes -= segment.length();
        if (remainingBytes <= 0 || segments.size() == MAX_SEGMENTS) {
            finishSplit();
        }
    }

    private void finishSplit() {
        splits.add(new InputSplit(segments, encoding.name()));
        segments.clear();
        remainingBytes = splitBytes;
    }

    /** Returns the first offset at or after {@code targetOffset} that follows a separator, or else the file's size. */
    private long findRecordBoundary(int fileIndex, SplittableFile file, long targetOffset) throws IOException {
        long position = targetOffset - 1;
        try (InputStream in = new BufferedInputStream(file.open(position))) {
            for (int next = in.read(); next >= 0 && position < file.size(); next = in.read()) {
                position++;
                if (recordType == RecordType.WORD ? WordTokenizer.isSeparator(next) : next == '\n') {
                    return position;
                }
                if (recordType == RecordType.WORD && position - targetOffset > MAX_WORD_BYTES) {
                    throw new InputSplitException(new InputError(fileIndex, InputError.Kind.WORD_TOO_LONG));
                }
            }
            return file.size();
        }
    }
}
