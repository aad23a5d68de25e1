// The browser tests, in one process so that they share a browser.
import './file.js';
import './traffic.js';
