package workbook.cli.source;

/** A line or a marked region of a reference file. */
public sealed interface SourceSegment permits SourceSegment.Line, MarkedRegion {
    /** Returns the source text, without markers. */
    String text();

    /** A line that is not a marker. */
    record Line(String text) implements SourceSegment {}
}
