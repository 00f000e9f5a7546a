package workbook.calls.internal.job;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import workbook.calls.internal.task.InputError;
import workbook.calls.internal.task.InputSplit;
import workbook.calls.internal.task.InputSplit.FileSegment;
import workbook.calls.internal.task.InputSplitException;

/**
 * Concatenates a split's segments, with one file open at a time. Each file is compared with its attributes at
 * submission when it is opened and when it is closed, so the bytes are valid only if {@link #close} returns normally.
 * Not thread-safe.
 */
public final class SplitInputStream extends InputStream {
    private final List<? extends SplittableFile> files;
    private final Iterator<FileSegment> segments;
    private @Nullable InputStream current;
    private long bytesToSkip;
    private int fileIndex;
    private long remainingInSegment;

    public SplitInputStream(List<? extends SplittableFile> files, InputSplit split, long offset) {
        this.files = files;
        this.segments = split.segments().iterator();
        this.bytesToSkip = offset;
    }

    @Override
    public int read() throws IOException {
        byte[] singleByte = new byte[1];
        return read(singleByte, 0, 1) < 0 ? -1 : singleByte[0] & 0xFF;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        while (current == null || remainingInSegment == 0) {
            if (!segments.hasNext()) {
                return -1;
            }
            openSegment(segments.next());
        }
        int count = current.read(buffer, offset, (int) Math.min(length, remainingInSegment));
        if (count < 0) {
            throw createFileChangedException();
        }
        remainingInSegment -= count;
        return count;
    }

    private void openSegment(FileSegment segment) throws IOException {
        close();
        long skipped = Math.min(bytesToSkip, segment.length());
        bytesToSkip -= skipped;
        remainingInSegment = segment.length() - skipped;
        fileIndex = segment.fileIndex();
        if (remainingInSegment > 0) {
            try {
                current = files.get(fileIndex).open(segment.offset() + skipped);
            } catch (NoSuchFileException e) {
                throw createFileChangedException();
            }
            requireUnchanged(files, fileIndex);
        }
    }

    /** Throws {@link InputSplitException} if the file at {@code index} has changed since submission. */
    static void requireUnchanged(List<? extends SplittableFile> files, int index) throws IOException {
        if (files.get(index).findChange().isPresent()) {
            throw new InputSplitException(new InputError(index, InputError.Kind.CHANGED));
        }
    }

    private InputSplitException createFileChangedException() {
        return new InputSplitException(new InputError(fileIndex, InputError.Kind.CHANGED));
    }

    @Override
    public void close() throws IOException {
        if (current != null) {
            current.close();
            requireUnchanged(files, fileIndex);
        }
    }
}
