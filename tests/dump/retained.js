// Prints, by each of two independent readers, the number of nodes and the retained size of one root.
const fs = require('fs');

async function main(file, name) {
    const heap = await require('@memlab/heap-analysis').getFullHeapFromFile(file);
    const memlab = {nodes: heap.nodes.length};
    heap.nodes.forEach(node => {
        if (node.name === name)
            memlab.retained = node.retainedSize;
    });

    const {parse} = await import(require.resolve('heap-snapshot-toolkit'));
    const devtools = {nodes: 0};
    for (const nodes = (await parse(fs.createReadStream(file, 'utf-8'))).allNodes(); nodes.hasNext(); nodes.next()) {
        devtools.nodes++;
        if (nodes.item().name() === name)
            devtools.retained = nodes.item().retainedSize();
    }
    console.log('\n' + JSON.stringify([memlab, devtools]));
    process.exit(0);
}

main(...process.argv.slice(2));
