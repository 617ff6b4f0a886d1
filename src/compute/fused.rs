//! Lets a routine of our own, on the processor or the card, stand in burn's graph as one operation.
//!
//! Each has a twin in plain tensor operations, which tests compare it with.

use std::sync::Arc;

use burn::Tensor;
use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::{Device, TensorData};

/// A tensor's numbers in order, shared with it and not copied.
#[derive(Clone)]
pub struct Numbers(FlexTensor);

impl Numbers {
    /// Only for tensors on the processor.
    pub fn of<const D: usize>(tensor: Tensor<D>) -> Self {
        Self(
            tensor
                .without_autodiff()
                .try_into_primitive::<Flex>()
                .expect("a tensor on the processor")
                .to_contiguous(),
        )
    }
}

impl std::ops::Deref for Numbers {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        self.0.as_slice().expect("made contiguous")
    }
}

pub fn is_processor(device: &Device) -> bool {
    device.clone().without_autodiff() == Device::flex()
}

pub fn flat<const D: usize>(tensor: Tensor<D>) -> Tensor<1> {
    tensor.reshape([-1])
}

/// From the result's gradient, and which inputs want one, to the gradient of each of those.
type Derivative<const N: usize> =
    dyn Fn(Tensor<1>, [bool; N]) -> [Option<Tensor<1>>; N] + Send + Sync;

#[derive(Clone)]
struct Saved<const N: usize>(Arc<Derivative<N>>);

impl<const N: usize> std::fmt::Debug for Saved<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("fused operation")
    }
}

#[derive(Debug)]
struct Fused;

/// Burn's conversions are implemented backend by backend, so this is too.
macro_rules! join_graph {
    ($function:ident, $backend:ty) => {
        impl<const N: usize> Backward<$backend, N> for Fused {
            type State = Saved<N>;

            fn backward(
                self,
                ops: Ops<Saved<N>, N>,
                gradients: &mut Gradients,
                _: &mut Checkpointer,
            ) {
                let gradient =
                    Tensor::from_primitive::<$backend>(gradients.consume::<$backend>(&ops.node));
                let found = ops.state.0(gradient, ops.parents.each_ref().map(Option::is_some));
                for (parent, gradient) in ops.parents.into_iter().zip(found) {
                    if let (Some(parent), Some(gradient)) = (parent, gradient) {
                        let gradient = gradient.try_into_primitive::<$backend>().expect(ONE_DEVICE);
                        gradients.register::<$backend>(parent.id, gradient);
                    }
                }
            }
        }

        fn $function<const N: usize>(
            inputs: [Tensor<1>; N],
            result: Tensor<1>,
            saved: Saved<N>,
        ) -> Tensor<1> {
            let tracked = inputs.map(|input| {
                input
                    .autodiff()
                    .try_into_primitive::<Autodiff<$backend>>()
                    .expect(ONE_DEVICE)
            });
            let nodes = tracked.each_ref().map(|input| input.node());
            let result = result.try_into_primitive::<$backend>().expect(ONE_DEVICE);
            let prepared =
                <Fused as Backward<$backend, N>>::prepare::<NoCheckpointing>(Fused, nodes);
            Tensor::from_primitive::<Autodiff<$backend>>(
                match prepared.compute_bound().stateful() {
                    OpsKind::Tracked(prepared) => prepared.finish(saved, result),
                    OpsKind::UnTracked(prepared) => prepared.finish(result),
                },
            )
        }
    };
}

const ONE_DEVICE: &str = "an operation's tensors are on one device";
join_graph!(join_on_processor, Flex);
join_graph!(join_on_card, burn_cubecl::Cube);

/// Wraps `result`, computed from `inputs`, so that gradients flow through `derivative`.
pub fn tensor_operation<const N: usize>(
    inputs: [Tensor<1>; N],
    result: Tensor<1>,
    derivative: impl Fn(Tensor<1>, [bool; N]) -> [Option<Tensor<1>>; N] + Send + Sync + 'static,
) -> Tensor<1> {
    if !inputs.iter().any(Tensor::is_autodiff) {
        return result;
    }
    let join = if is_processor(&result.device()) {
        join_on_processor
    } else {
        join_on_card
    };
    join(inputs, result, Saved(Arc::new(derivative)))
}

/// The same for plain numbers on the processor. `derivative` is given the result too.
pub fn operation<const N: usize, const D: usize>(
    inputs: [Tensor<1>; N],
    result: Vec<f32>,
    shape: [usize; D],
    derivative: impl Fn(&[f32], &[f32], [bool; N]) -> [Option<Vec<f32>>; N] + Send + Sync + 'static,
) -> Tensor<D> {
    let result = tensor_of(result);
    let numbers = Numbers::of(result.clone());
    let of_tensors = move |gradient, wanted| {
        derivative(&numbers, &Numbers::of(gradient), wanted).map(|found| found.map(tensor_of))
    };
    tensor_operation(inputs, result, of_tensors).reshape(shape)
}

fn tensor_of(values: Vec<f32>) -> Tensor<1> {
    let length = values.len();
    Tensor::from_primitive::<Flex>(FlexTensor::from_data(TensorData::new(values, [length])))
}
