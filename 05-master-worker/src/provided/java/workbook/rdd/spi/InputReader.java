package workbook.rdd.spi;

import java.io.InputStream;
import java.io.Serializable;
import java.util.Iterator;

/** Decodes the bytes of a {@link PartitionInput} inside a task. The engine closes {@code bytes} when the task ends. */
@FunctionalInterface
public interface InputReader<T> extends Serializable {
    Iterator<T> readRecords(TaskContext context, int partition, InputStream bytes) throws Exception;
}
