// Prints the retained size of every node by its id, as memlab and as the parser of Chrome's DevTools see it.
const fs = require('fs');

async function main(file, output) {
    const memlab = {}, devtools = {};
    const heap = await require('@memlab/heap-analysis').getFullHeapFromFile(file);
    heap.nodes.forEach(node => {
        memlab[node.id] = node.retainedSize;
    });
    const {parse} = await import(require.resolve('heap-snapshot-toolkit'));
    for (const nodes = (await parse(fs.createReadStream(file, 'utf-8'))).allNodes(); nodes.hasNext(); nodes.next())
        devtools[nodes.item().id()] = nodes.item().retainedSize();
    fs.writeFileSync(output, JSON.stringify({memlab, devtools}));
    process.exit(0);
}

main(...process.argv.slice(2));
