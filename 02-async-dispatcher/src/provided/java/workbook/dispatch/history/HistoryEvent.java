package workbook.dispatch.history;

import workbook.dispatch.Event;

/** An event that a {@link JobHistory} posts to itself. {@code line} is empty unless {@code type} is {@code RECORD}. */
public record HistoryEvent(Type type, String line) implements Event<HistoryEvent.Type> {
    public enum Type {
        RECORD,
        FLUSH,
        CLOSE
    }
}
