import { workerData } from 'node:worker_threads';
import { fillRing, type Ring } from '../input/fill-ring.js';

fillRing(workerData as Ring);
