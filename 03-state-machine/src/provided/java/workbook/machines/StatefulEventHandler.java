package workbook.machines;

import workbook.dispatch.EventHandler;

/** An event handler that is backed by a state machine. Confined to the dispatcher thread. */
public interface StatefulEventHandler<S, E> extends EventHandler<E> {
    S getState();
}
