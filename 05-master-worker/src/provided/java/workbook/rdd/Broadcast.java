package workbook.rdd;

import java.io.Serializable;
import workbook.rdd.spi.BroadcastValue;

/** A value that is sent to each executor once, instead of with every task. Tasks share it, and must not modify it. */
public final class Broadcast<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final BroadcastValue<T> holder;

    Broadcast(BroadcastValue<T> holder) {
        this.holder = holder;
    }

    public T value() {
        return holder.value();
    }

    public T getValue() {
        return value();
    }
}
