package workbook.machines.launch;

/** A launch controller written with boolean flags. It contains one deliberate bug. Not thread-safe. */
public final class FlagBasedLaunchController implements LaunchController {
    private boolean downloaded;
    private boolean running;
    private boolean killed;

    @Override
    public Action handleInput(Input input) {
        if (input == Input.KILL) {
            killed = true;
            if (downloaded) {
                if (running) {
                    running = false;
                    return Action.STOP_AND_CLEAN_UP;
                }
            }
        } else if (!downloaded) {
            downloaded = true;
            running = true;
            return Action.LAUNCH;
        } else if (running && !killed) {
            running = false;
            return Action.CLEAN_UP;
        }
        return Action.NOTHING;
    }
}
