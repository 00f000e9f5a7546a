package workbook.cluster.internal.transfer;

/**
 * A byte range of a file that a node serves: an input split, one partition of a map output, or a part file.
 *
 * @param file a name that the serving node resolves, never a path
 */
public record Block(String file, long offset, long length) {
    public long getEndOffset() {
        return offset + length;
    }
}
