package workbook.machines.table;

/** The states of the sample machine in these tests. Its operand is a log, and its events are strings. */
public enum DoorState {
    // A constant with a body has a class of its own, so getClass() does not return the enum.
    CLOSED {},
    OPEN,
    LOCKED,
    BROKEN;

    public enum DoorEventType {
        PUSH {},
        PULL,
        TURN_KEY,
        KNOCK
    }
}
