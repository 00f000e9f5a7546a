package workbook.rdd.spi;

import java.io.Serializable;

/** A value that closures refer to by {@code id}, so that it is sent to each executor once and shared by its tasks. */
public record BroadcastValue<T>(int id, T value) implements Serializable {}
