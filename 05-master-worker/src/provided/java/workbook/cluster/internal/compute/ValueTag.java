package workbook.cluster.internal.compute;

/** The first byte of each value in a batch. */
enum ValueTag {
    NULL,
    LATIN_1_STRING,
    UTF_16_STRING,
    INTEGER,
    LONG,
    DOUBLE,
    BYTE_ARRAY,
    TUPLE,
    ARRAY_LIST,
    RECORD,
    /** The value is the next object of the batch's Java serialization stream. */
    JAVA_OBJECT
}
