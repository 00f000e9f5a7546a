package workbook.rdd.spi;

import java.io.Serializable;

/** Selects the partition to which a shuffle sends a record. It must give the same result in every JVM. */
@FunctionalInterface
public interface PartitionSelector<T> extends Serializable {
    int getPartition(T record) throws Exception;
}
