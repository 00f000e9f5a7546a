/** Leader election and the master's recovery store on ZooKeeper, using Curator. */
@NullMarked
package workbook.integrations.zookeeper;

import org.jspecify.annotations.NullMarked;
