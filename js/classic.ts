import './runtime/parts-beside-script.js';
import * as everything from './index.js';

const page = window as { machvive?: object };
page.machvive = { ...page.machvive, ...everything };
