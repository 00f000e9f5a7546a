package workbook.actors.internal.wiring;

import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import workbook.actors.ActorCell;
import workbook.actors.ActorPathParser;
import workbook.actors.ActorRefCodec;
import workbook.actors.ActorSelectionResolver;
import workbook.actors.ActorTimers;
import workbook.actors.AskPattern;
import workbook.actors.AssociationRegistry;
import workbook.actors.BinaryEnvelopeCodec;
import workbook.actors.ChildrenContainer;
import workbook.actors.DeathWatch;
import workbook.actors.FaultHandling;
import workbook.actors.PartialWordCounter;
import workbook.actors.PooledMailbox;
import workbook.actors.WordCounter;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.api.TimerScheduler;
import workbook.actors.internal.AbstractActorCell;
import workbook.actors.internal.LocalActorRef;
import workbook.actors.internal.RuntimeComponentFactory;
import workbook.actors.spi.AskSupport;
import workbook.actors.spi.CancellableMessage;
import workbook.actors.spi.Children;
import workbook.actors.spi.FailureHandler;
import workbook.actors.spi.Mailbox;
import workbook.actors.spi.MessageQueue;
import workbook.actors.spi.PathParser;
import workbook.actors.spi.SelectionResolver;
import workbook.actors.spi.TempRefRegistry;
import workbook.actors.spi.Watchers;
import workbook.actors.spi.remote.Associations;
import workbook.actors.spi.remote.EnvelopeCodec;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.actors.spi.remote.RefCodec;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.time.Clock;
import workbook.kit.time.Scheduler;

/** Instantiates the exercise classes. A test overrides the methods that belong to later exercises. */
public class ActorComponentFactory implements RuntimeComponentFactory {
    /** Messages per mailbox run. A higher value lowers scheduling overhead, but delays other actors. */
    private static final int THROUGHPUT = 64;

    public static Props createPartialCounterProps() {
        return Props.of(PartialWordCounter::new);
    }

    public static Props createWordCounterProps(Props helperProps, int helperCount) {
        return Props.of(() -> new WordCounter(helperProps, helperCount));
    }

    @Override
    public <T> Mailbox<T> createMailbox(
            MessageQueue<T> messageQueue, Mailbox.MessageHandler<T> handler, Executor executor) {
        return new PooledMailbox<>(messageQueue, handler, executor, THROUGHPUT);
    }

    @Override
    public AbstractActorCell createCell(LocalActorRef owner, Props props) {
        return new ActorCell(owner, props);
    }

    @Override
    public Children createChildren() {
        return new ChildrenContainer();
    }

    @Override
    public SelectionResolver createResolver() {
        return new ActorSelectionResolver();
    }

    @Override
    public Watchers createWatchers(Consumer<ActorRef> sendTerminated) {
        return new DeathWatch(sendTerminated);
    }

    @Override
    public AskSupport createAskSupport(TempRefRegistry tempRefs, Scheduler scheduler) {
        return new AskPattern(tempRefs, scheduler);
    }

    @Override
    public TimerScheduler createTimers(Scheduler scheduler, Consumer<CancellableMessage> mailbox) {
        return new ActorTimers(scheduler, mailbox);
    }

    @Override
    public FailureHandler createFailureHandler(FailureHandler.ActorLifecycle actor, Clock clock) {
        return new FaultHandling(actor, clock);
    }

    @Override
    public PathParser createPathParser() {
        return new ActorPathParser();
    }

    @Override
    public EnvelopeCodec createEnvelopeCodec(PayloadSerializer serializer) {
        return new BinaryEnvelopeCodec(serializer);
    }

    @Override
    public RefCodec createRefCodec(RefCodec.RefProvider provider) {
        return new ActorRefCodec(createPathParser(), provider);
    }

    @Override
    public Associations createAssociations(Function<Address, Connection> connector) {
        return new AssociationRegistry(connector);
    }
}
