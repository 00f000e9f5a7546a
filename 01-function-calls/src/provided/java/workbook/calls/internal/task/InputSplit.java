package workbook.calls.internal.task;

import java.util.List;

/** The input of one map task: the concatenation of {@code segments}. It has no path, so it can be sent to any node. */
public record InputSplit(List<FileSegment> segments, String encoding) {
    /**
     * A byte range of one file that begins and ends at word boundaries, or at line boundaries for an RDD.
     *
     * @param fileIndex the file's index in the job's plan
     * @param gzip whether the bytes are a whole gzip file, which the map task decompresses
     */
    public record FileSegment(int fileIndex, long offset, long length, boolean gzip) {}

    public InputSplit {
        segments = List.copyOf(segments);
    }

    public long getLength() {
        return segments.stream().mapToLong(FileSegment::length).sum();
    }
}
