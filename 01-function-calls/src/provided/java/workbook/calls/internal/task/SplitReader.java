package workbook.calls.internal.task;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import workbook.calls.internal.task.InputError.Kind;
import workbook.calls.internal.task.InputSplit.FileSegment;

/** Decodes a split into chunks of whole words. It ignores lines, so line length is unlimited. Not thread-safe. */
final class SplitReader {
    /** Consumes the text one chunk at a time. */
    @FunctionalInterface
    interface TextSink {
        void accept(String text) throws IOException;
    }

    private static final char BYTE_ORDER_MARK = '\uFEFF';

    /**
     * How the line end of single-byte text decodes in little-endian UTF-16: CRLF as the unassigned U+0A0D, and the last
     * letters and LF as a Han character and a Gurmukhi one.
     */
    private static final Pattern SINGLE_BYTE_LINE_END = Pattern.compile("\\u0A0D|\\p{IsHan}\\p{InGurmukhi}");

    private final Charset encoding;
    private final boolean utf16;
    private final TextSink out;
    private char[] buffer = new char[8 * 1024];
    private boolean foundSeparator;

    private SplitReader(Charset encoding, TextSink out) {
        this.encoding = encoding;
        this.utf16 = encoding.name().contains("UTF-16");
        this.out = out;
    }

    static void readSplit(InputSplit split, InputStream in, TextSink out) throws IOException {
        SplitReader reader = new SplitReader(Charset.forName(split.encoding()), out);
        for (FileSegment segment : split.segments()) {
            SegmentInputStream bytes = new SegmentInputStream(in, segment.length());
            try (InputStream content = segment.gzip() ? new StrictGzipInputStream(bytes) : bytes) {
                reader.readSegment(segment, content);
            } catch (CharacterCodingException e) {
                throw createInputException(segment, Kind.UNDECODABLE);
            } catch (ZipException e) {
                throw createInputException(segment, Kind.INVALID_GZIP);
            } catch (EOFException e) {
                // If bytes remain, the split's stream ended early, and another attempt may succeed.
                throw bytes.getRemainingBytes() > 0 ? e : createInputException(segment, Kind.INVALID_GZIP);
            }
        }
    }

    private void readSegment(FileSegment segment, InputStream content) throws IOException {
        // Given a decoder rather than a charset, the reader reports malformed input instead of replacing it.
        Reader text = new InputStreamReader(content, encoding.newDecoder());
        int buffered = 0;
        int first = text.read();
        if (first >= 0 && (first != BYTE_ORDER_MARK || segment.offset() > 0)) {
            buffer[buffered++] = (char) first;
        }
        boolean byteOrderUnverified = buffered > 0 && (encoding.equals(UTF_16LE) || encoding.equals(UTF_16BE));
        foundSeparator = false;
        int scanned = 0;
        for (int count = 0; count >= 0; count = text.read(buffer, buffered, buffer.length - buffered)) {
            InterruptChecks.checkInterrupted();
            buffered = emitCompleteWords(segment, scanned, buffered + count);
            scanned = buffered;
            if (buffered == buffer.length) {
                growBuffer(segment);
            }
        }
        // Almost any bytes decode as UTF-16, but another encoding or byte order then yields no separator.
        if (byteOrderUnverified && !foundSeparator) {
            throw createInputException(segment, Kind.NOT_UTF_16);
        }
        if (buffered > 0) {
            validateAndEmit(segment, buffered);
        }
    }

    /** Emits the text up to the last separator, and returns the length of the partial word that stays in the buffer. */
    private int emitCompleteWords(FileSegment segment, int scanned, int buffered) throws IOException {
        for (int end = buffered; end > scanned; end--) {
            if (WordTokenizer.isSeparator(buffer[end - 1])) {
                foundSeparator = true;
                validateAndEmit(segment, end);
                System.arraycopy(buffer, end, buffer, 0, buffered - end);
                return buffered - end;
            }
        }
        return buffered;
    }

    private void validateAndEmit(FileSegment segment, int length) throws IOException {
        String text = new String(buffer, 0, length);
        if (text.indexOf('\0') >= 0) {
            throw createInputException(segment, Kind.NUL_CHARACTER);
        }
        if (utf16 && SINGLE_BYTE_LINE_END.matcher(text).find()) {
            throw createInputException(segment, Kind.NOT_UTF_16);
        }
        out.accept(text);
    }

    private void growBuffer(FileSegment segment) throws InputSplitException {
        if (buffer.length > WordTokenizer.MAX_WORD_LENGTH) {
            throw createInputException(segment, Kind.WORD_TOO_LONG);
        }
        buffer = Arrays.copyOf(buffer, Math.min(2 * buffer.length, WordTokenizer.MAX_WORD_LENGTH + 1));
    }

    private static InputSplitException createInputException(FileSegment segment, Kind kind) {
        return new InputSplitException(new InputError(segment.fileIndex(), kind));
    }
}
